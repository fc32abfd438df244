"""Horizontal bars as SVG."""

COLORS = {"headlight": "#0072b2", "plain": "#9aa3ad", "VTK": "#5b6370"}


def bar_chart(groups: dict[str, dict[str, float]]) -> str:
    """One group of bars for each job, in milliseconds, scaled to the group's longest."""
    shapes = []
    y = 14
    for job, times in groups.items():
        shapes.append(f'<text x="96" y="{y + 8 * len(times) + 3}" text-anchor="end" font-weight="600">{job}</text>')
        for name, ms in times.items():
            width = 480 * ms / max(times.values())
            shapes.append(f'<rect x="106" y="{y}" width="{width:.1f}" height="13" fill="{COLORS[name]}"/>'
                          f'<text x="{112 + width:.1f}" y="{y + 11}">{name} {ms:,.0f} ms</text>')
            y += 16
        y += 12
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{y}" style="font: 12px sans-serif">\n'
            f'<rect width="720" height="{y}" fill="#fff"/>\n' + "\n".join(shapes) + "\n</svg>\n")
