CLEARANCE_CM = 50


def can_sail(height_cm: int, draught_cm: int) -> bool:
    return height_cm >= draught_cm + CLEARANCE_CM
