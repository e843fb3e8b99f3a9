"""Draws the cost of an event as pairs of bars, in SVG."""
from html import escape

LEFT, WIDTH, BAR, ROW = 270, 430, 13, 40
SERIES = (("This tracer", "#1f6fb2"), ("LTTng-UST 2.13", "#b0b7bf"))


def text(x, y, content, anchor="start"):
    return f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}">{escape(content)}</text>'


def bar(x, y, length, colour):
    return f'<rect x="{x}" y="{y}" width="{length:.1f}" height="{BAR}" fill="{colour}"/>'


def draw(rows):
    scale = WIDTH / max(row.other.median for row in rows)
    height = 60 + ROW * len(rows)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 60}" '
             f'height="{height}" font-family="sans-serif" font-size="12" fill="#222">',
             '<rect width="100%" height="100%" fill="#fff"/>',
             text(10, 24, "Nanoseconds of CPU time for one event")]
    for idx, (name, colour) in enumerate(SERIES):
        parts += [bar(LEFT + 130 * idx, 13, BAR, colour), text(LEFT + 130 * idx + 18, 24, name)]
    for line, row in enumerate(rows):
        top = 50 + ROW * line
        parts.append(text(LEFT - 10, top + 18, row.title.replace("`", ""), "end"))
        for idx, samples in enumerate((row.ours, row.other)):
            y, length = top + idx * (BAR + 1), samples.median * scale
            parts += [bar(LEFT, y, length, SERIES[idx][1]),
                      text(LEFT + length + 5, y + 11, f"{samples.median:.0f}")]
    return "\n".join([*parts, "</svg>\n"])
