"""The shades of a league's colour that its pages use. Each is moved just far enough for text to be easily read."""

from typing import TypeAlias

Colour: TypeAlias = tuple[int, ...]  # Red, green and blue, from 0 to 255.
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
STEPS = 100


def luminance(colour: Colour) -> float:
    """As WCAG defines it. Two colours contrast by (lighter + 0.05) / (darker + 0.05), and text needs 4.5."""
    linear = (part / 255 / 12.92 if part <= 10 else ((part / 255 + 0.055) / 1.055) ** 2.4 for part in colour)
    return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


def mixed(colour: Colour, other: Colour, steps: int) -> Colour:
    return tuple(own + (its - own) * steps // STEPS for own, its in zip(colour, other, strict=True))


def darker(colour: Colour, most: float, first_step: int = 0) -> str:
    shades = (mixed(colour, BLACK, step) for step in range(first_step, STEPS + 1))
    return "#" + bytes(next(shade for shade in shades if luminance(shade) <= most)).hex()


def lighter(colour: Colour, least: float, first_step: int = 0) -> str:
    tints = (mixed(colour, WHITE, step) for step in range(first_step, STEPS + 1))
    return "#" + bytes(next(tint for tint in tints if luminance(tint) >= least)).hex()


def shades_of(digits: str) -> dict[str, tuple[str, str]]:
    """For light pages, whose backgrounds have a luminance over 0.8, and for dark ones, whose are under 0.04."""
    colour = tuple(bytes.fromhex(digits))
    return {
        "accent": (darker(colour, 0.12), lighter(colour, 0.42)),
        "tint": (lighter(colour, 0.84, first_step=88), darker(colour, 0.025, first_step=65)),
        "bar": (darker(colour, 0.055), darker(colour, 0.025)),  # Under gold and pale grey text.
    }


def stylesheet(digits: str) -> str:
    """It sets the desk's variables, and the public site's."""
    shades = "".join(f"--{name}: light-dark({light}, {dark}); " for name, (light, dark) in shades_of(digits).items())
    public = "--green: var(--accent); --green-wash: var(--tint); --band: var(--bar); --on-band-muted: #dcdcdc;"
    return f":root {{ {shades}{public} }}\n"
