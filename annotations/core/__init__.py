"""What every feature of a project needs: access, the lock, snapshots, and the `TaskKind` protocol."""
