"""The stages. Each plans on the driver, and runs its tasks on a cluster within a transaction."""
