"""Rules of the original Switchboard guidelines that ISIP's do not share."""
