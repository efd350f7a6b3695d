from .files import FOLDER, generated

for name, content in generated().items():
    path = FOLDER / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content)
