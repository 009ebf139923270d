"""What the events of a text claim: regulations as relations, and links across connectives."""
