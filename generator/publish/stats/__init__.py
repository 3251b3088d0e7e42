"""The report of `veritem stats`, as text and as the organiser's page."""
