"""The roles of peers/common, on rozen for Python and on its peers."""
