"""The machinery of an event-sourced simulation. It knows nothing of the business."""
