"""Every experiment of Zhou, Zhong and He (2014), beside the published figures."""
