//! The binary format, and how files are written.

use std::assert_matches;
use std::{fs, io};

use svm_kernels::{Custom, CustomFactor};
use svm_model::{
    Error, Functions, Kernel, Model, Scale, Svm,
    schema::{Column, Schema},
    write_atomically,
};

use crate::common::*;

fn small_model() -> Model {
    let (points, labels) = clouds(9, 3, 1);
    let svm = Svm::c_svc(1.0).scale(Scale::Auto).probabilities(true);
    svm.fit(points.to_sparse(), &labels).unwrap()
}

fn with_valid_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn large_close_values_keep_their_bits_in_both_formats() {
    let rows = [[1_700_000_001.0], [1_700_000_002.0]];
    let model = Svm::c_svc(10.0).kernel(kernel("rbf(gamma=0.7)")).fit(&rows, &[0, 1]).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (ours, theirs) = (folder.path().join("a"), folder.path().join("b"));
    model.save(&ours).unwrap();
    model.save_libsvm(&theirs).unwrap();
    for loaded in [ours, theirs].map(|path| Model::load(path).unwrap()) {
        assert_eq!(loaded.support_vectors().unwrap().values(), rows.as_flattened());
        assert_eq!(loaded.expansion().coefficients(), model.expansion().coefficients());
        assert_eq!(loaded.class_indices(&rows).unwrap(), [0, 1]);
    }
}

#[test]
fn schema_and_notes_are_saved() {
    let mut model = small_model();
    let columns = ["a", "b", "c"].map(|name| Column::numbers(name, [(1.0, 1.0)]));
    model.set_schema(Some(Schema::named(columns.into()).unwrap()));
    model.notes_mut().insert("origin".into(), "a test".into());
    let loaded = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
    assert_eq!((loaded.schema(), loaded.notes()), (model.schema(), model.notes()));
}

#[test]
fn a_users_functions_are_saved_by_name() {
    let own = Custom::new("product", |x, z| x.get(0) * z.get(0));
    let g = CustomFactor::new("lift", |x| 1.0 + x.get(1));
    let (points, labels) = clouds(20, 2, 2);
    let svm = Svm::c_svc(1.0).kernel(Kernel::from(own.clone()).conformal(g.clone()));
    let model = svm.fit(&points, &labels).unwrap();
    let bytes = model.to_bytes().unwrap();

    let functions = Functions::new().with_kernel(own);
    assert_refused(Model::from_bytes(&bytes), "\"product\"");
    assert_refused(Model::from_bytes_with(&bytes, &functions), "\"lift\"");
    let loaded = Model::from_bytes_with(&bytes, &functions.with_factor(g)).unwrap();
    assert_eq!(loaded.scores(&points).unwrap(), model.scores(&points).unwrap());
}

#[test]
fn any_cut_and_any_flipped_bit_is_an_error() {
    let bytes = small_model().to_bytes().unwrap();
    for at in 0..bytes.len() {
        assert_matches!(Model::from_bytes(&bytes[..at]), Err(Error::Damaged(_)), "cut at {at}");
        for bit in 0..8 {
            let mut flipped = bytes.clone();
            flipped[at] ^= 1 << bit;
            assert_matches!(Model::from_bytes(&flipped), Err(Error::Damaged(_)), "flip at {at}");
        }
    }
}

#[test]
fn a_wrong_structure_under_a_valid_checksum_never_panics() {
    let (bytes, (points, _)) = (small_model().to_bytes().unwrap(), clouds(2, 2, 3));
    let mut refused = 0;
    for (at, value) in (0..bytes.len()).flat_map(|at| [0, 1, 0x7f, 0xff].map(|value| (at, value))) {
        let mut altered = bytes.clone();
        altered[at] = value;
        match Model::from_bytes(&with_valid_checksum(altered)) {
            Ok(model) => {
                drop((model.predict(&points), model.probabilities(&points), model.to_libsvm()))
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > bytes.len() / 2);
}

#[test]
fn a_newer_version_is_refused_by_name() {
    let mut bytes = small_model().to_bytes().unwrap();
    bytes[8] = 2;
    assert_refused(Model::from_bytes(&with_valid_checksum(bytes)), "format version 2");
}

#[test]
fn other_files_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.txt");
    assert_refused(Model::load(&path), "data.txt");
    fs::write(&path, "+1 1:0.5\n").unwrap();
    assert_refused(Model::load(&path), "neither");
    assert_refused(small_model().save(folder.path().join("missing/model")), "model");
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    fs::write(&path, "old").unwrap();
    let failed: io::Result<()> = write_atomically(&path, |out| {
        out.write_all(&[0; 1 << 17])?;
        assert_eq!(fs::read(&path)?, b"old");
        Err(io::ErrorKind::StorageFull.into())
    });
    assert_eq!(failed.unwrap_err().kind(), io::ErrorKind::StorageFull);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_permissions_are_ordinary_or_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [plain, target, link] = ["plain", "target", "link"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    fs::write(&plain, "").unwrap();
    symlink("target", &link).unwrap();
    write_atomically(&link, |out| out.write_all(b"first")).unwrap();
    assert_eq!(mode(&target), mode(&plain));

    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    write_atomically(&link, |out| out.write_all(b"second")).unwrap();
    assert!(link.is_symlink());
    assert_eq!((fs::read(&target).unwrap(), mode(&target)), (b"second".to_vec(), 0o640));
}

#[cfg(unix)]
#[test]
fn a_pipe_is_written_to_not_replaced() {
    use std::os::fd::AsRawFd;

    let (reader, writer) = io::pipe().unwrap();
    write_atomically(format!("/dev/fd/{}", writer.as_raw_fd()), |out| out.write_all(b"hello"))
        .unwrap();
    drop(writer);
    assert_eq!(io::read_to_string(reader).unwrap(), "hello");
}

#[cfg(target_os = "linux")]
#[test]
fn a_descriptor_that_was_redirected_to_a_file_keeps_what_it_had() {
    use std::os::fd::AsRawFd;

    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "earlier, ").unwrap();
    let path = format!("/dev/fd/{}", file.as_raw_fd());
    write_atomically(path, |out| out.write_all(b"later")).unwrap();
    assert_eq!(io::read_to_string(file.as_file()).unwrap(), "earlier, later");
}
