import pytest

from tests.support.projects import analyze_upload

FREQUENCY_TABLE = "A,B,C,class,count\nT,T,T,+,5\nF,T,T,-,20\nT,F,T,+,20\nF,F,T,-,5\nF,T,F,+,25\nF,F,F,-,25\n"


@pytest.mark.parametrize("header", ["A,B,C,class,count", "A,B,C,result,Freq"])
def test_frequency_table_opens_weighted(header):
    analysis = analyze_upload(FREQUENCY_TABLE.replace("A,B,C,class,count", header))
    assert (*analysis.roles.features, analysis.roles.target, analysis.roles.weight) == tuple(header.split(","))
    assert analysis.tree.root.counts == {"+": 50, "-": 50}


@pytest.mark.parametrize(
    "contents",
    [
        FREQUENCY_TABLE.replace("count", "age"),
        FREQUENCY_TABLE.replace(",25", ",2.5"),
        FREQUENCY_TABLE.replace(",25", ",-25"),
        FREQUENCY_TABLE.replace(",25", ","),
        FREQUENCY_TABLE + "T,T,T,+,7\n",
        "recency,frequency,churn\n" + "".join(f"{index * 3},{index % 5},{index % 2}\n" for index in range(10)),
    ],
)
def test_other_tables_open_unweighted(contents):
    assert analyze_upload(contents).roles.weight is None
