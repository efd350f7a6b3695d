"""Invented releases in MedDRA's file layout. No code or hierarchy here is MedDRA's."""

from dataclasses import dataclass, field
from pathlib import Path

NERVES, GUT, SKIN = "90000001", "90000002", "90000003"
HEADACHE, SEIZURE, NAUSEA, FLOATING, RASH, HIVES = (f"9100000{n}" for n in range(1, 7))
HEAD_PAIN, CONVULSION, OLD_HEADACHE, FLOATY = (f"9200000{n}" for n in range(1, 5))
BRAIN_SMQ, FITS_SMQ, SKIN_SMQ = "29000001", "29000002", "29000003"


@dataclass
class Invented:
    version: str = "1.0"
    language: str = "English"
    socs: dict = field(
        default_factory=lambda: {GUT: "Gut troubles", NERVES: "Nerve troubles", SKIN: "Skin troubles"}
    )
    pts: dict = field(
        default_factory=lambda: {
            HEADACHE: ("Headache", NERVES),
            SEIZURE: ("Seizure", NERVES),
            NAUSEA: ("Nausea", GUT),
            FLOATING: ("Déjà flottant", NERVES),
            RASH: ("Rash", SKIN),
            HIVES: ("Urticaria", SKIN),
        }
    )
    llts: dict = field(
        default_factory=lambda: {
            HEAD_PAIN: ("Head pain", HEADACHE, "Y"),
            CONVULSION: ("Convulsion", SEIZURE, "Y"),
            OLD_HEADACHE: ("Headache NOS", HEADACHE, "N"),
            FLOATY: ("Floaty feeling", FLOATING, "Y"),
        }
    )
    smqs: dict = field(
        default_factory=lambda: {
            # Each term has its code, level, scope (1 is broad, 2 narrow) and status.
            BRAIN_SMQ: (
                "Brain upsets (SMQ)",
                [(FITS_SMQ, 0, 0, "A"), (HEADACHE, 4, 1, "A"), (FLOATING, 4, 1, "A"), (NAUSEA, 4, 2, "I")],
            ),
            FITS_SMQ: ("Fits (SMQ)", [(SEIZURE, 4, 2, "A"), (CONVULSION, 5, 2, "A")]),
            SKIN_SMQ: ("Spots (SMQ)", [(RASH, 4, 2, "A"), (HIVES, 4, 2, "A")]),
        }
    )

    def files(self):
        llts = {code: (name, code, "Y") for code, (name, _) in self.pts.items()} | self.llts
        other = next(iter(self.socs))
        records = {
            "meddra_release": [(self.version, self.language, "", "", "")],
            "soc": [(code, self.socs[code], "Abbr", *[""] * 7) for code in sorted(self.socs)],
            "intl_ord": list(enumerate(self.socs, 1)),
            "pt": [(code, name, "", soc, *[""] * 7) for code, (name, soc) in self.pts.items()],
            "llt": [(code, name, pt, *[""] * 6, current, "") for code, (name, pt, current) in llts.items()],
            "mdhier": [
                (code, 1, 2, path, name, "High", "Higher", self.socs[path], "Abbr", "", soc, primary)
                for code, (name, soc) in self.pts.items()
                for path, primary in [(soc, "Y"), (other, "N")]
            ],
            "smq_list": [
                (code, name, 1, "", "", "", "1.0", "A", "N") for code, (name, _) in self.smqs.items()
            ],
            "smq_content": [
                (smq, code, level, scope, "A", 0, status, "1.0", "1.0")
                for smq, (_, terms) in self.smqs.items()
                for code, level, scope, status in terms
            ],
        }
        return {
            f"{name}.asc": "".join("".join(f"{value}$" for value in row) + "\r\n" for row in rows)
            for name, rows in records.items()
        }

    def write(self, folder="release/MedAscii", encoding="cp1252"):
        Path(folder).mkdir(parents=True, exist_ok=True)
        for name, text in self.files().items():
            Path(folder, name).write_bytes(text.encode(encoding))
        return Path(folder)


def full_size(names, version="1.0"):
    """As large as a real release, with a term for each of these names."""
    socs = {str(90000000 + n): f"Organ class {n}" for n in range(27)}
    names = [*names, *(f"Invented disorder of a kind number {n}" for n in range(27_000 - len(names)))]
    pts = {str(91000000 + n): (name, str(90000000 + n % 27)) for n, name in enumerate(names)}
    llts = {
        str(92000000 + n): (f"Invented lowest term number {n}", str(91000000 + n % 27_000), "YN"[n % 9 == 0])
        for n in range(63_000)
    }
    llts["92999999"] = ("Maladie de Ménière inventée", "91000000", "Y")

    def terms(smq):
        preferred = [(str(91000000 + (smq * 97 + n * 191) % 27_000), 4, 1 + n % 2, "A") for n in range(140)]
        return preferred + [(str(92000000 + int(pt) % 1000000), 5, *rest) for pt, _, *rest in preferred * 2]

    smqs = {str(29000000 + n): (f"Invented query {n} (SMQ)", terms(n)) for n in range(230)}
    return Invented(version, "English", socs, pts, llts, smqs)
