"""The lighting equation of docs/lighting.md on the CPU: in world space, in doubles, by casting rays.

It shares nothing with the renderer. Beside each colour it says whether the colour is settled: not at a
triangle's edge or a jump in the equation, where the last bit of a float may decide.
"""
import numpy as np

from support.program import unit
from support.rigs import camera_axes, object_matrix


def dot(a, b):
    return np.sum(a * b, axis=-1, keepdims=True)


def light_points(scene, material, points, normals):
    axes, eye = camera_axes(scene["camera"]), scene["camera"]["position"]
    local = scene["local_viewer"] and scene["camera"]["projection"] == "perspective"
    to_eye = unit(eye - points) if local else axes[2]
    model = scene["lighting_model"]
    settled = np.ones(points.shape[:-1] + (1,), bool)
    if model == "unlit":
        return material["kd"] + material["ke"] + 0 * points, settled
    color = material["ke"] + material["ka"] * scene["ambient"] + 0 * points
    for light in scene["lights"]:
        position, direction = light["position"], unit(light["direction"])
        if light["space"] == "camera":
            position, direction = eye + position @ axes, direction @ axes
        to_light, strength = -direction, light["intensity"]
        if light["type"] != "directional":
            to_light, distance = unit(position - points), np.sqrt(dot(position - points, position - points))
            strength = strength / np.polyval(light["attenuation"][::-1], distance)
        if light["type"] == "spot" and light["cutoff"] != 180:
            cosine, rim = dot(-to_light, direction), np.cos(np.radians(light["cutoff"]))
            strength = strength * (cosine >= rim) * np.maximum(cosine, 0) ** light["exponent"]
            settled &= np.abs(cosine - rim) > 1e-3
        facing = dot(normals, to_light)
        settled &= np.abs(facing) > 2e-3
        mirrored = 2 * facing * normals - to_light
        alignment = dot(mirrored, to_eye) if model == "phong" else dot(normals, unit(to_light + to_eye))
        highlight = (facing > 0) * (model != "lambert") * np.maximum(alignment, 0) ** material["shininess"]
        color += strength * (material["ka"] * light["ambient"] + material["ks"] * light["specular"] * highlight
                             + material["kd"] * light["diffuse"] * np.maximum(facing, 0))
    return color, settled


def camera_rays(scene):
    camera, (width, height) = scene["camera"], scene["output"]["size"]
    axes = camera_axes(camera)
    rows, columns = np.mgrid[:height, :width].reshape(2, -1, 1) + 0.5
    across = ((columns - width / 2) * axes[0] + (height / 2 - rows) * axes[1]) / height
    if camera["projection"] == "orthographic":
        return camera["position"] + across * camera["height"], 0 * across - axes[2]
    return camera["position"] + 0 * across, across * 2 * np.tan(np.radians(camera["fov"]) / 2) - axes[2]


def cast(origins, directions, corners):
    """Each ray's nearest triangle and its barycentric weights, whether it hits, and whether it grazes no edge."""
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    offsets = origins[:, None] - corners[:, 0]
    p, q = np.cross(directions[:, None], second), np.cross(offsets, first)
    u, v, t = (each / dot(p, first) for each in (dot(p, offsets), dot(q, directions[:, None]), dot(q, second)))
    weights = np.concatenate([1 - u - v, u, v], -1)
    inside = np.where(t[..., 0] > 0, weights.min(-1), -1)
    nearest = np.where(inside >= 0, t[..., 0], np.inf).argmin(1)
    return nearest, weights[np.arange(len(origins)), nearest], (inside >= 0).any(1), (np.abs(inside) > 0.01).all(1)


def render(scene, mesh):
    """The picture as RGBA from 0 to 255, and which of its pixels are settled."""
    item, frequency = scene["objects"][0], scene["shading_frequency"]
    matrix = object_matrix(item)
    corners = (mesh.positions @ matrix.T + item["translate"])[mesh.faces]
    normals = unit(mesh.normals @ np.linalg.inv(matrix))[mesh.faces]
    fronts = np.sign(np.linalg.det(matrix)) * unit(np.cross(*(corners[:, 1:] - corners[:, :1]).transpose(1, 0, 2)))
    origins, directions = camera_rays(scene)
    face, weights, hit, clear = cast(origins, directions, corners)
    weights = np.where(hit[:, None], weights, 1 / 3)[..., None]

    def side(material, sign):
        if frequency == "flat":
            return [each[face] for each in light_points(scene, material, corners.mean(1), sign * fronts)]
        if frequency == "gouraud":
            colors, settled = light_points(scene, material, corners, sign * normals)
            return (weights * np.clip(colors, 0, 1)[face]).sum(1), settled.all(1)[face]
        blended = unit((weights * normals[face]).sum(1))
        return light_points(scene, material, (weights * corners[face]).sum(1), sign * blended)

    from_behind = scene["two_sided"] & (dot(fronts[face], directions) > 0)
    color, settled = (np.where(from_behind, back, front)
                      for front, back in zip(side(item["material"], 1), side(item["back_material"], -1)))
    picture = np.hstack([np.clip(color, 0, 1), np.ones((len(color), 1))]) * hit[:, None] * 255
    shape = scene["output"]["size"][::-1]
    return picture.reshape(*shape, 4), (clear & (settled[:, 0] | ~hit)).reshape(shape)
