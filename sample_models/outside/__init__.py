"""What the shop keeps outside its model. Each part disagrees with the model in a few places."""
