use crate::shell::Shell;

fn first_row(table: &str) -> Vec<f32> {
    table.lines().nth(1).unwrap().split(',').map(|cell| cell.parse().unwrap()).collect()
}

#[track_caller]
fn assert_close(found: &[f32], right: &[f32]) {
    assert!(
        found.len() == right.len() && found.iter().zip(right).all(|(a, b)| (a - b).abs() < 1e-5),
        "{found:?}"
    );
}

#[test]
fn a_transform_is_read_as_a_block_or_as_a_row() {
    let (shell, half) = (Shell::new(), 0.5f32.sqrt());
    let rows = ["5,0,0,1", "0,0,-2,-2", "0,0.5,0,3", "0,0,0,1"];
    for table in [rows.join("\n"), rows[..3].join("\n"), rows.join(","), rows[..3].join(",")] {
        shell.write("m.csv", table);
        let ran = shell.ok("decompose m.csv -o - --verify").never_says("warning");
        assert!(ran.out.starts_with("translation0,translation1,translation2,rotation0,"));
        assert_close(
            &first_row(&ran.out),
            &[1.0, -2.0, 3.0, half, 0.0, 0.0, half, 5.0, 0.5, 2.0, 0.0],
        );
    }
    shell.write("m.csv", "1,0,0\n".repeat(4));
    shell.fails(2, "decompose m.csv -o -").says("transposed");
    shell.write("m.csv", "0,-2,0,2,0,0,0,0,1");
    assert_close(&first_row(&shell.ok("rotation m.csv -o - --quat").out), &[0.0, 0.0, half, half]);
}

#[test]
fn shear_and_a_wrong_last_row_are_named() {
    let shell = Shell::new();
    let rows = [
        "1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1",
        "2,1.5,0,0, 0,2,0,0, 0,0,1,5, 0,0,0,1",
        "1,0,0,0, 0,1,0,0, 0,0,1,0, 7,8,9,1",
        "1,0,0,0, 0,1,0,0, 0,0,-1,-0.2, 0,0,-1,0",
    ];
    shell.write("m.csv", rows.join("\n"));
    let ran = shell.ok("decompose m.csv -o -").says("1 has shear, from line 2");
    let ran = ran.says("2 matrices are projective or transposed, the first at line 3");
    assert!(ran.out.ends_with("NaN,NaN\n"));
}

#[test]
fn six_numbers_need_their_order() {
    let shell = Shell::new();
    shell.write("t.csv", "6,1,5,2,3,9\n");
    shell
        .fails(2, "eigh t.csv -o -")
        .says("--packed")
        .says("xx,xy,yy,xz,yz,zz  dipy")
        .says("MRtrix");
    shell.fails(2, "eigh t.csv -o - --packed xx,xy,yy").says("needs rows of 3");
    for flags in ["", "--precision f64", "--device gpu"] {
        let ran = shell.ok(&format!(
            "eigh t.csv -o - --packed xx,xy,yy,xz,yz,zz --values-only --verify {flags}"
        ));
        assert_close(&first_row(&ran.out), &[3.392_438_6, 5.095_525, 11.512_037]);
    }
    shell.write("t.csv", "3,3,1\n");
    assert_close(&first_row(&shell.ok("eigh t.csv -o - --packed xx,yy,xy").out)[..2], &[2.0, 4.0]);
}
