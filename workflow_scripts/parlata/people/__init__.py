"""What speakers contribute: reviews of pairs and ratings of translations, both through spreadsheets."""
