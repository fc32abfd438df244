"""The glTF material under one light, from the specifications' own formulas, for vectors about the normal +Z."""
import numpy as np

from support.program import unit

DEFAULTS = {"kd": 0.6, "metallic": 0, "roughness": 0.5, "ior": 1.5, "specular": 1, "specular_color": 1, "clearcoat": 0,
            "clearcoat_roughness": 0, "sheen_color": 0, "sheen_roughness": 0, "anisotropy": 0, "anisotropy_rotation": 0,
            "transmission": 0}


def schlick(f0, cosine):
    return f0 + (1 - f0) * (1 - cosine) ** 5


def microfacet(light, view, along, across):
    """D times V, with the height-correlated masking of Heitz 2014 in its Lambda form."""
    h = unit(light + view)
    d = 1 / (np.pi * along * across * ((h[..., 0] / along) ** 2 + (h[..., 1] / across) ** 2 + h[..., 2] ** 2) ** 2)

    def smith(w):
        return (np.sqrt(1 + ((along * w[..., 0]) ** 2 + (across * w[..., 1]) ** 2) / w[..., 2] ** 2) - 1) / 2

    return d / (1 + smith(light) + smith(view)) / (4 * light[..., 2] * view[2])


def charlie(light, view, roughness):
    alpha = roughness ** 2
    ends = np.array([[21.5473, 3.82987, 0.19823, -1.97760, -4.32054], [25.3245, 3.32435, 0.16801, -1.27393, -4.85967]])
    a, b, c, d, e = ends[0] + (ends[1] - ends[0]) * (1 - alpha) ** 2

    def fit(x):
        return a / (1 + b * x ** c) + d * x + e

    def masking(x):
        return np.exp(np.where(x < 0.5, fit(x), 2 * fit(0.5) - fit(1 - x)))

    distribution = (2 + 1 / alpha) * (1 - unit(light + view)[..., 2] ** 2) ** (0.5 / alpha) / (2 * np.pi)
    return distribution / ((1 + masking(view[2]) + masking(light[..., 2])) * 4 * view[2] * light[..., 2])


def hemisphere(steps=200):
    """Directions of equal solid angle, and that angle."""
    z, turn = np.meshgrid((np.arange(steps) + 0.5) / steps, (np.arange(2 * steps) + 0.5) * np.pi / steps)
    radius = np.sqrt(1 - z * z)
    return np.stack([radius * np.cos(turn), radius * np.sin(turn), z], -1), np.pi / steps ** 2


def sheen_albedo(view, roughness):
    lights, area = hemisphere()
    return (charlie(lights, view, roughness) * lights[..., 2]).sum() * area


def reflected(light, view, **given):
    """The BRDF times the cosine, times pi."""
    m = {key: np.asarray(value, float) for key, value in {**DEFAULTS, **given}.items()}
    cos, sin = np.cos(m["anisotropy_rotation"]), np.sin(m["anisotropy_rotation"])
    light, view = (np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) @ w for w in (light, view))
    alpha = m["roughness"] ** 2
    lobe = microfacet(light, view, alpha + (1 - alpha) * m["anisotropy"] ** 2, alpha)
    cosine = view @ unit(light + view)
    f0 = np.minimum(((m["ior"] - 1) / (m["ior"] + 1)) ** 2 * m["specular_color"], 1)
    fresnel = m["specular"] * schlick(f0, cosine)
    dielectric = (1 - fresnel.max()) * (1 - m["transmission"]) * m["kd"] / np.pi + fresnel * lobe
    brdf = (1 - m["metallic"]) * dielectric + m["metallic"] * schlick(m["kd"], cosine) * lobe
    if m["sheen_color"].any():
        taken = m["sheen_color"].max() * max(sheen_albedo(w, m["sheen_roughness"]) for w in (light, view))
        brdf = brdf * (1 - taken) + m["sheen_color"] * charlie(light, view, m["sheen_roughness"])
    if m["clearcoat"]:
        share = m["clearcoat"] * schlick(0.04, view[2])
        brdf = (1 - share) * brdf + share * microfacet(light, view, *[m["clearcoat_roughness"] ** 2] * 2)
    return np.pi * brdf * light[2] * np.ones(3)


def neutral(color):
    """The Khronos PBR Neutral tone mapper."""
    color = np.asarray(color, float)
    least = color.min()
    color = color - (least - 6.25 * least ** 2 if least < 0.08 else 0.04)
    peak = color.max()
    if peak < 0.76:
        return color
    rolled = 1 - 0.24 ** 2 / (peak + 0.24 - 0.76)
    grey = 1 - 1 / (0.15 * (peak - rolled) + 1)
    return (1 - grey) * color * rolled / peak + grey * rolled
