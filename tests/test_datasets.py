import pytest

from lecture_utils import datasets


@pytest.mark.parametrize(
    ("load", "outcome", "rows", "positives"),
    [
        (datasets.load_email, "spam", 3921, 367),
        (datasets.load_email_april, "spam", 1252, 141),
        (datasets.load_census_train, "high_income", 32561, 7841),
        (datasets.load_census_test, "high_income", 16281, 3846),
        (datasets.load_crashes, "dead", 26217, 1180),
        (datasets.load_compas, "two_year_recid", 7214, 3251),
    ],
)
def test_published_sizes_from_any_directory(load, outcome, rows, positives, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = load()
    assert (len(table), table[outcome].sum()) == (rows, positives)
    assert table.index.is_unique


def test_documented_quirks():
    crashes, wine = datasets.load_crashes(), datasets.load_wine()
    assert crashes["dvcat"].notna().all() and crashes["dvcat"].max() == "55+"
    assert (crashes["weight"] == 0).sum() == 212
    assert (len(wine), wine.duplicated().sum(), wine["quality"].nunique()) == (4898, 937, 7)
    assert datasets.load_email_april()["sent_email"].isna().sum() == 740
    assert list(datasets.load_compas()) == ["race", "decile_score", "two_year_recid"]


def test_segment_has_seven_equal_classes_and_its_repeats():
    patches = datasets.load_segment()
    assert patches["surface"].value_counts().tolist() == [330] * 7
    assert (patches.shape[1], patches.duplicated().sum()) == (19, 224)


def test_yeast_has_its_published_shape_and_documented_labels():
    genes = datasets.load_yeast()
    functions = genes.filter(like="function")
    per_gene, per_label = functions.sum(axis=1), functions.sum()
    assert (genes.shape, len(per_label)) == ((2417, 103 + 14), 14)
    assert (per_gene.min(), per_gene.max(), per_label.min(), per_label.max()) == (1, 11, 34, 1816)
    assert (functions["function_12"] >= functions["function_13"]).all()


def test_every_word_has_ten_ratings_and_a_score():
    words = datasets.load_words().set_index("word")
    assert words.shape == (7209, 11) and words.index.is_unique and not words.index.hasnans
    assert words.filter(like="rating").isin(range(-4, 5)).all(axis=None)
    assert words["model_score"].between(0, 1).all()
    assert words.filter(like="rating").loc["fondness"].mean() == 2.5  # As the lexicon gives it.
