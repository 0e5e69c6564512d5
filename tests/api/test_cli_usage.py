def test_an_unknown_subcommand_is_one_line_of_bad_usage(cli):
    finished = cli("frobnicate")
    assert finished.code == 2
    assert "frobnicate" in finished.err
    assert finished.err.count("\n") == 1
