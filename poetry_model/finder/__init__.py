"""The finder of verse.

`features` describes each line, `network` scores it among its neighbours, and `screening` drops pages that only look
like verse. `role_prediction` gives each line a role, by the rules in `structure`, and `poems` assembles poems from
roles. `training` fits a network from line labels. `adapting` and `role_adapting` let a project's answers correct one.
"""
