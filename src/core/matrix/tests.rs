use super::*;

/// For each test, its name and how many items it shares with each test.
fn shape(text: &str) -> Vec<(String, Vec<usize>)> {
    let matrix = Matrix::parse(text).unwrap_or_else(|why| panic!("{text:?}: {why}"));
    let shared = |row: &FixedBitSet| matrix.rows.iter().map(|other| row.intersection_count(other)).collect();
    matrix.tests.iter().cloned().zip(matrix.rows.iter().map(shared)).collect()
}

#[test]
fn every_layout_gives_the_same_matrix() {
    let by_row = [
        "99999999999 5\n\n5 7 8\n",
        "4,5\r\n\r\n5,7,8",
        "1,1,0,0\n0,0,0,0\n0,1,1,1\n",
        "1 1 0 0\n\n0 0 0 0\n0 1 1 1\n\n",
        "1.0,1.0,0.0,0.0\n0.0,0.0,0.0,0.0\n0.0,1.000e+00,1.0,1E+00\n",
        "1100\n0000\n0111\n",
        "1,1,,\n,,,\n,1,1,1\n",
        "no.;R1;R2;R3;R4\n1;x;X;;\n2;;;;\n3;;x;x;x\n",
        "1,2,3,4\n1,1,0,0\n0,0,0,0\n0,1,1,1\n",
        "Coverage of May\nw;x;y;z\n1;1;0;0\n0;0;0;0\n0;1;1;1\n",
        "test,w,x,y,z\n1,1,1,0,0\n2,0,0,0,0\n3,0,1,1,1\n",
    ];
    let clean = shape("1 2\n\n2 3 4\n");
    assert_eq!(clean[2], ("3".into(), vec![1, 0, 3]));
    by_row.iter().for_each(|text| assert_eq!(shape(text), clean, "{text:?}"));
    let by_name = [
        "a:1100\nb:0000\nc:0111\n",
        "a: login cart\n\nb:\nc: cart pay mail\n",
        "\"a\",1,1,0,0\n\"b\",0,0,0,0\n\"c\",0,1,1,1\n",
        "name\tw\tx\ty\tz\na\t1\t1\t0\t0\nb\t0\t0\t0\t0\nc\t0\t1\t1\t1\n",
        "Coverage,,,,\ntest,w,x,y,z\na,1,1,,\nb,,,,\nc,,1,1,1\n,,,,\n",
        "a\tx\tx\nb\t\nc\t\tx\tx\tx\n",
        "TN:a\nSF:x\nDA:1,1.2e+21\nDA:2,1\nDA:3,-1\nend_of_record\nTN:b\nend_of_record\nTN:\nSF:x\nDA:1,4\nend_of_record\n\
         TN:c\nSF:x\nDA:2,1\nDA:3,1\nDA:4,1\nend_of_record\n",
        "a 1100\nb 0000\nc 0111\n",
        "TN:a\nSF:x.c\nFNL:0,1,2\nDA:1,3\nDA:2,1\nDA:3,0\nend_of_record\nTN:b\nSF:x.c\nDA:1,0\nend_of_record\n\
         TN:c\nSF:x.c\nDA:2,1\nDA:3,1\nend_of_record\nTN:c\nSF:y.c\nDA:1,1\nend_of_record\n",
    ];
    by_name.iter().for_each(|text| assert_eq!(shape(text), shape("a:1 2\nb:\nc:2 3 4\n"), "{text:?}"));
}

#[test]
fn small_ids_are_not_taken_for_a_table() {
    assert_eq!(shape("2 1\n3 1\n"), shape("7 5\n8 5\n"));
    assert_eq!(shape("1\n1 10\n0 1\n"), shape("5\n5 6\n4 5\n"));
    assert_eq!(shape("1\n\n1\n"), shape("5\n\n5\n"));
}

#[test]
fn empty_lines_at_the_end_are_tests_and_that_is_said() {
    let doubt = |text| Matrix::parse(text).unwrap().doubt();
    assert!(doubt("4 5\n\n6\n\n \n").is_some_and(|doubt| doubt.contains("2 tests")));
    assert_eq!([doubt("4 5\n\n6\n"), doubt("a:4\nb:\n\n")], [None, None]);
}

#[test]
fn a_bad_matrix_is_refused_with_its_line() {
    let cases = [
        ("1,0,1\n1,0\n0,0,1\n", "line 2: it has 2 cells"),
        ("1,0,1\n1,0,2\n0,0,1\n", "line 2: \"2\""),
        ("test,a,b,c\nt1,n/a,0,1\nt2,0,1,0\nt3,1,1,0\n", "line 2: \"n/a\""),
        ("test,a,b,c\nt1,x,,x\nt2,,?,x\n", "line 3: \"?\""),
        ("10\n11\n", "may be one id"),
        ("a:1\n2\nb:3\n", "line 2"),
        ("a:1\nA:2\n", "stands twice"),
        ("My tests\n4 5\n6\n", "line 1"),
        ("", "no tests"),
    ];
    for (text, cause) in cases {
        assert!(Matrix::parse(text).is_err_and(|why| why.to_string().contains(cause)), "{text:?}");
    }
}

#[test]
fn costs_join_by_name_or_by_row() {
    let (named, numbered) = (Matrix::parse("a:4\nb:5\n").unwrap(), Matrix::parse("4\n5\n").unwrap());
    for text in ["1.5\n0\n", "b:0\nA:1.5\n", "test;cost\nb;0\na;1,5\n\n", "cost\n1,5\n0\n", "a 1.5\nb 0"] {
        assert_eq!(costs::read(text, &named), Ok(vec![1.5, 0.0]), "{text:?}");
    }
    for text in ["cost,test\n1.5,a\n0,b\n", "test;owner;cost;remark\na;QA;1,5;slow\nb;;0;\n"] {
        assert_eq!(costs::read(text, &named), Ok(vec![1.5, 0.0]), "{text:?}");
    }
    assert_eq!(costs::read("a,0:57\nb,2 min\n", &named), Ok(vec![57.0, 120.0]));
    assert_eq!(costs::read("2,7\n1,5\n", &numbered), Ok(vec![5.0, 7.0]));
    let why = |text| costs::read(text, &named).unwrap_err().to_string();
    assert!(why("a:1\nc:2\n").contains("matrix: b; and the coverage matrix lacks these of its tests: c"));
    assert!(why("1\n").contains("1 row, and the coverage matrix has 2 tests"));
    assert!(why("1\n-2\n").contains("line 2") && why("1\nNaN\n").contains("line 2"));
}
