"""What `deploy/build-bundle.sh` runs: the commands that train and score a whole bundle, each only once."""
