"""The public names, for type checkers."""

from styleseam.attribution.index import AuthorIndex as AuthorIndex
from styleseam.attribution.result import Attribution as Attribution
from styleseam.attribution.result import Candidate as Candidate
from styleseam.changes.result import Changes as Changes
from styleseam.comparison.comparing import compare as compare
from styleseam.comparison.result import Cluster as Cluster
from styleseam.comparison.result import ComparedText as ComparedText
from styleseam.comparison.result import Comparison as Comparison
from styleseam.detector import ChangeDetector as ChangeDetector
from styleseam.errors import StyleseamError as StyleseamError
from styleseam.finding import Finding as Finding
from styleseam.formats.document import PassedOver as PassedOver
from styleseam.segmentation.analysis import Analysis as Analysis
from styleseam.segmentation.analysis import Boundary as Boundary
from styleseam.segmentation.analysis import Passage as Passage
from styleseam.segmentation.analysis import Reason as Reason
from styleseam.segmentation.analysis import Segment as Segment
from styleseam.segmentation.analysis import Window as Window
from styleseam.stylometry.habits import Habit as Habit
from styleseam.verification.result import Verification as Verification
from styleseam.verifier import Verifier as Verifier

__all__: list[str]
