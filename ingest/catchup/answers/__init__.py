"""What curators' answers, merges and splits mean for last night's links."""
