"""A project's settled spans as annotations in IIIF manifests: on the site, and in a release."""
