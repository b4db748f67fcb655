"""The rules: pure functions from what is checked to findings. `registry` lists them."""
