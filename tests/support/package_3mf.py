"""3MF packages, written from the specification."""
import io
import zipfile

CORNERS = [[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)]
SIDES = [[0, 1, 3], [0, 3, 2], [4, 6, 7], [4, 7, 5], [0, 4, 5], [0, 5, 1], [2, 3, 7], [2, 7, 6], [0, 2, 6], [0, 6, 4],
         [1, 5, 7], [1, 7, 3]]  # the last two are the top
RELATIONSHIPS = ('<Relationships><Relationship Target="/Metadata/thumbnail.png" Type="http://x/metadata/thumbnail"/>'
                 '<Relationship Target="/3D/Main%20part.model" Type="http://x/2013/01/3dmodel"/></Relationships>')


def mesh(positions=CORNERS, faces=SIDES, properties=lambda index: ""):
    return ("<mesh><vertices>" + "".join('<vertex x="{}" y="{}" z="{}"/>'.format(*each) for each in positions)
            + "</vertices><triangles>"
            + "".join('<triangle v1="{}" v2="{}" v3="{}" {}/>'.format(*face, properties(index))
                      for index, face in enumerate(faces)) + "</triangles></mesh>")


def model(resources, build='<item objectid="1"/>'):
    return f'<?xml version="1.0"?>\n<model><resources>{resources}</resources><build>{build}</build></model>'


def package(root, others=None, method=zipfile.ZIP_DEFLATED, zip64=False):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in {"_rels/.rels": RELATIONSHIPS, "3D/main part.model": root, "Metadata/thumbnail.png": "x",
                              **(others or {})}.items():
            with archive.open(name, "w", force_zip64=zip64) as member:
                member.write(content.encode() if isinstance(content, str) else content)
    return data.getvalue()


def fan(levels, leaf=mesh(faces=SIDES[:1])):
    """Each level holds ten of the one below."""
    objects = "".join(f'<object id="{level + 1}"><components>' + f'<component objectid="{level}"/>' * 10
                      + "</components></object>" for level in range(1, levels + 1))
    return package(model(f'<object id="1">{leaf}</object>{objects}', f'<item objectid="{levels + 1}"/>'))
