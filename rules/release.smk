# The release.
