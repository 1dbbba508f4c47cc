"""What people contribute: verdicts on pairs and ratings of translations, both through spreadsheets."""
