from ..devices.forgetting import forget as forget
