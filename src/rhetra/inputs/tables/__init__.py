"""Files with a text a row: JSON Lines, CSV and Parquet."""
