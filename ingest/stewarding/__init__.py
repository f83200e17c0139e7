"""What stewards do between nights: quality reports, alerts, profiles and overrides."""
