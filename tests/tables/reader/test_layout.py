import pytest

from explorer.errors import TableError
from tests.tables.helpers import HEADER, PEOPLE_CSV, ROWS, has_message, read_data, to_rows

CSV_BODY = PEOPLE_CSV.split("\n", 1)[1]
PIPE_BODY = "".join(f"| {name} | {age} | {city} |\n" for name, age, city in ROWS)
VARIANTS = {
    "semicolons": PEOPLE_CSV.replace(",", ";"),
    "tabs": PEOPLE_CSV.replace(",", "\t"),
    "pipes": PEOPLE_CSV.replace(",", "|"),
    "spaces": PEOPLE_CSV.replace(",", " "),
    "fixed width": "  " + PEOPLE_CSV.replace(",", "   ").replace("\n", " \n  "),
    "sep directive": "sep=:\n" + PEOPLE_CSV.replace(",", ":"),
    "bom": PEOPLE_CSV.encode("utf-8-sig"),
    "utf-16": PEOPLE_CSV.encode("utf-16"),
    "windows-1252": PEOPLE_CSV.encode("cp1252"),
    "crlf": PEOPLE_CSV.replace("\n", "\r\n"),
    "cr": PEOPLE_CSV.replace("\n", "\r"),
    "no final newline": PEOPLE_CSV.strip(),
    "padding": PEOPLE_CSV.replace(",", " , "),
    "padded quotes": PEOPLE_CSV.replace(",Köln", ', "Köln"'),
    "single quotes": "'" + PEOPLE_CSV.strip().replace(",", "','").replace("\n", "'\n'") + "'",
    "title": "Our people\n\n" + PEOPLE_CSV,
    "padded title": "Our people,,\n,,\n" + PEOPLE_CSV,
    "title with a comma": "People, by age\n" + PEOPLE_CSV,
    "title with many commas": "People, by age, city, and name, 2024\n\n" + PEOPLE_CSV,
    "title above semicolons": "People, by age\n" + PEOPLE_CSV.replace(",", ";"),
    "title above spaces": "All the people that we know\n" + PEOPLE_CSV.replace(",", " "),
    "many titles": "Report\nof the\npeople\nwho\nlive\nin\ntwo\ncities\n" + PEOPLE_CSV,
    "many metadata lines": "".join(f"Key {index}:,value {index}\n" for index in range(9)) + "\n" + PEOPLE_CSV,
    "comments": "# made by a script, today\n# version 2\n" + PEOPLE_CSV,
    "metadata lines": "Author:,Ann\nYear:,2024\n\n" + PEOPLE_CSV,
    "group names": ",About them,\n" + PEOPLE_CSV,
    "two header rows": "name,About them,\n,age,city\n" + CSV_BODY,
    "units": "name,age,city\n,years,\n" + CSV_BODY,
    "source footnote": PEOPLE_CSV + "Source: a survey, 2024\n",
    "footnote after empty row": PEOPLE_CSV + "\nUnchecked\n",
    "total": PEOPLE_CSV + "Total,193,\n",
    "unlabelled total": PEOPLE_CSV + ",193,\n",
    "total and footnote": PEOPLE_CSV + "Total,193,\nAverage,38.6,\n\nAges are as of last May\n",
    "empty rows": PEOPLE_CSV.replace("\n", "\n\n"),
    "trailing separators": PEOPLE_CSV.replace("\n", ",\n"),
    "trailing separators in rows": "name,age,city\n" + CSV_BODY.replace("\n", ",\n"),
    "empty first column": "," + PEOPLE_CSV.strip().replace("\n", "\n,"),
    "repeated header": PEOPLE_CSV.replace("Cy", "name,age,city\nCy"),
    "spaces after commas": PEOPLE_CSV.replace(",", ", "),
    "dash as unit": "name,age,city\n,-,\n" + CSV_BODY,
    "uneven tabs": PEOPLE_CSV.replace(",", "\t").replace("Cy\t", "Cy\t\t").replace("Di\t", "Di\t\t"),
    "markdown": "Our people\n\n| **name** | **age** | **city** |\n|:--|--:|:-:|\n" + PIPE_BODY,
    "compact markdown": "|name|age|city|\n|-|-|-|\n" + PIPE_BODY,
    "mysql": f"+--+--+--+\n| name | age | city |\n+--+--+--+\n{PIPE_BODY}+--+--+--+\n5 rows in set (0.00 sec)\n",
    "psql": " name | age | city\n------+-----+-----\n" + CSV_BODY.replace(",", " | ") + "(5 rows)\n",
    "code fence": f"```csv\n{PEOPLE_CSV}```\n",
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_variant_parses_to_same_table(variant):
    assert to_rows(read_data(VARIANTS[variant]).table) == [HEADER, *ROWS]


@pytest.mark.parametrize("variant", VARIANTS)
def test_resolved_options_reproduce_table(variant):
    result = read_data(VARIANTS[variant])
    assert read_data(VARIANTS[variant], **vars(result.resolved_options)).table.equals(result.table)


def test_plain_csv_has_no_diagnostics():
    assert read_data(PEOPLE_CSV).diagnostics == ()


def test_dropped_rows_are_reported():
    result = read_data("Our people\n" + PEOPLE_CSV + "Total,193,\n")
    assert has_message(result, "row 1 of the file, above the table: “Our people”")
    assert has_message(result, "row 8 of the file, as notes or totals")


@pytest.mark.parametrize(
    "last_line", ["Flo,,", "Flo", ",60,", "Total Eclipse,60,Paris", "Average,60,Paris", "Flo,?,?", ",194,"]
)
def test_last_row_that_may_be_data_is_kept(last_line):
    assert len(read_data(PEOPLE_CSV + last_line).table) == 6


@pytest.mark.parametrize("text", [CSV_BODY, "a,x\nb,y\na,y\nb,x\n", "1.5,2\n3.5,4\n", "2001,3,a\n2002,5,b\n2003,9,a\n"])
def test_missing_header_is_detected(text):
    result = read_data(text)
    assert result.resolved_options.header_row == 0
    assert (result.table.columns[0], len(result.table)) == ("column 1", text.count("\n"))


def test_header_row_zero_reads_header_as_data():
    assert len(read_data(PEOPLE_CSV, header_row=0).table) == 6


@pytest.mark.parametrize("header", ["country,2019,2020", "0,1,2", "place,1/22/20,1/23/20", "colour,size,2015"])
def test_header_may_contain_numbers_and_dates(header):
    assert list(read_data(f"{header}\na,5,7.5\nb,6,8\nc,9,1\n").table.columns) == header.split(",")


def test_world_bank_preamble_is_dropped():
    text = (
        '"Data Source","Indicators",\n\n"Last Updated Date","2024-01-01",\n\n"Country","Code","1960","1961","1962",\n'
        '"Aruba","ABW","","1.5","2",\n"Chad","TCD","3","4","5",\n"Peru","PER","","","6",\n'
    )
    table = read_data(text).table
    assert (list(table.columns), len(table)) == (["Country", "Code", "1960", "1961", "1962"], 3)


def test_implicit_index_column_is_reported():
    assert has_message(read_data("name,income\nAnn,45,000\nBob,52,500\n"), "one cell more than the header")


def test_names_are_deduplicated_and_named_empty_column_is_kept():
    table = read_data("a,a,,a (2),e,\n1,2,3,4,,\n5,6,7,8,,\n").table
    assert list(table) == ["a", "a (3)", "column 3", "a (2)", "e"]


@pytest.mark.parametrize(
    ("text", "expected_index"),
    [
        (",a,b\n7,x,1\n3,y,2\n", [7, 3]),
        (",a,b\n7.0,x,1\n10.0,y,2\n", [7, 10]),
        ("Unnamed: 0,a,b\n0,x,1\n1,y,2\n", [0, 1]),
        ("rownames,a,b\n1,x,5\n2,y,2\n", [1, 2]),
        ('"a" "b"\n"1" "x" 5\n"2" "y" 2\n', [1, 2]),
    ],
)
def test_row_numbers_become_index(text, expected_index):
    table = read_data(text).table
    assert (table.index.tolist(), list(table.columns)) == (expected_index, ["a", "b"])


def test_ids_are_independent_of_header_row():
    text = "Title\n\nname,,age,city\nZoë,,31,Köln\nBob,,45,Paris\n"
    detected, overridden = read_data(text), read_data(text, header_row=4)
    assert (detected.row_ids.tolist(), overridden.row_ids.tolist()) == ([3, 4], [4])
    assert detected.column_ids == overridden.column_ids == (0, 2, 3)


@pytest.mark.parametrize(
    "header",
    [
        "name\tgrade\tripe\tsize\ns\td\tyes no\tc\nmeta\t\tclass\t\n",
        "name\tgrade\tripe\tsize\nstring\tdiscrete\td\tcontinuous\ni\t\tc\n",
        "mS#name\tD#grade\tcD#ripe\tsize\n",
    ],
)
def test_orange_header_declares_types_and_roles(header):
    result = read_data(header + "Ann\t1\tyes\t2.5\nBob\t2\tno\t?\n")
    assert to_rows(result.table) == [
        ["name", "grade", "ripe", "size"],
        ["Ann", "1", "yes", 2.5],
        ["Bob", "2", "no", None],
    ]
    assert (result.declared_target, result.declared_ignored) == ("ripe", ("name",))


def test_single_letter_rows_are_not_orange_header():
    assert len(read_data("a\tb\nd\tc\nc\tm\nd\tm\n").table) == 3


@pytest.mark.parametrize(
    "text",
    [
        "Dear Ann,\n\nThank you for the gift, it was lovely.\nWe hope to visit, if we can.\n\nYours,\nBob\n",
        "3 May 2024\n\nSir,\nAs agreed, I enclose 1,200 pounds.\nSadly, it is late, again.\nRegards,\nBob",
        "Dear John,\nI hope you are well, and the kids too\nSee you soon,\nMary\n",
        "The rain fell all day.\nWe stayed at the inn.\nThen it was too late.\n",
    ],
)
def test_prose_is_refused(text):
    with pytest.raises(TableError, match="sentences, not a table"):
        read_data(text)


@pytest.mark.parametrize(
    "text",
    [
        "stars, review\n5, It was lovely.\n1, Never again.\n",
        "review, mood\nIt was lovely., good\nNever again., bad\nWell done., good\n",
        "question,answer\nWhy not?,It is late.\nWho came?,Nobody did.\n",
    ],
)
def test_table_with_sentences_is_not_prose(text):
    assert read_data(text).table.shape == (text.count("\n") - 1, 2)
