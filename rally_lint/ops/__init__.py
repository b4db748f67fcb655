"""Each question is answered once, here. This file stays empty, so that a command loads only its own operation."""
