"""The code of every student notebook's first cell. It can use only the standard library."""


def _fetch_course(site: str, folder: str, data_files: list[str]) -> None:
    import atexit
    import importlib.util
    import io
    import pathlib
    import shutil
    import subprocess
    import sys
    import tempfile
    import urllib.parse
    import urllib.request
    import zipfile

    def download(path: str) -> bytes:
        try:
            return urllib.request.urlopen(f"{site}/{urllib.parse.quote(path)}", timeout=30).read()
        except OSError as error:
            problem = f"Cannot fetch {path} from {site} ({error})."
        raise ConnectionError(f"{problem} Check your connection, and run this cell again.")

    if not importlib.util.find_spec("lecture_utils"):
        # The wheel is unzipped and not installed, so no library that is in use gets replaced.
        wheel = urllib.parse.unquote(download("requirements.txt").decode().split("/")[-1].strip())
        unzipped = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, unzipped, ignore_errors=True)
        zipfile.ZipFile(io.BytesIO(download(wheel))).extractall(unzipped)
        needed = ["jinja2", "matplotlib", "pandas", "seaborn", "sklearn", "statsmodels"]
        missing = [name for name in needed if not importlib.util.find_spec(name)]
        if names := [name.replace("sklearn", "scikit-learn") for name in missing]:
            print("Installing", ", ".join(names))
            subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *names], check=True)
            importlib.invalidate_caches()
        sys.path.append(unzipped)

    for file in map(pathlib.Path, data_files):
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(download(f"{folder}/{file.as_posix()}"))
