"""The LAC-Pos poster (Wang, Liu and Wang): sentiment toward a given target."""
