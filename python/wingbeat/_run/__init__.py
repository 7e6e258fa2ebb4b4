"""Playing many games: on threads or an executor, with a checkpoint."""
