"""Estimating how many positive pages there are, from the random sample and from audits stratified by score."""
