//! What a commit asks of Windows.
//!
//! `ReplaceFileW` would carry a file's attributes over, but it takes several steps, and between two of them the file has
//! no name. So the new file is made with those attributes, and one rename puts it in place.
#![expect(unsafe_code, reason = "the standard library has no access lists, and its rename always replaces")]

use std::fs::{self, File, FileTimes, Metadata};
use std::io::{self, ErrorKind};
use std::os::windows::fs::{FileTimesExt, MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::ptr;

use windows_sys::Win32::Foundation::{ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED, GENERIC_WRITE};
use windows_sys::Win32::Security::{
    DACL_SECURITY_INFORMATION, GROUP_SECURITY_INFORMATION, GetFileSecurityW, OWNER_SECURITY_INFORMATION,
    SECURITY_ATTRIBUTES, SetFileSecurityW,
};
use windows_sys::Win32::Storage::FileSystem::{
    CREATE_NEW, CreateFileW, FILE_ATTRIBUTE_ENCRYPTED, FILE_ATTRIBUTE_HIDDEN, FILE_ATTRIBUTE_NOT_CONTENT_INDEXED,
    FILE_ATTRIBUTE_SYSTEM, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT, FILE_WRITE_DATA,
    MOVEFILE_WRITE_THROUGH, MoveFileExW,
};

use crate::win32::{check, has_code, own, wide_path};

const KEPT_ATTRIBUTES: u32 =
    FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED | FILE_ATTRIBUTE_ENCRYPTED;

/// A new file that has, from its first moment, the access list and the attributes of `like`.
pub fn create(path: &Path, like: Option<&Path>) -> io::Result<File> {
    let Some(original) = like else { return File::create_new(path) };
    let flags = fs::symlink_metadata(original)?.file_attributes() & KEPT_ATTRIBUTES | FILE_FLAG_OPEN_REPARSE_POINT;
    let (path, original) = (wide_path(path)?, wide_path(original)?);
    let mut access_list = security_of(&original, DACL_SECURITY_INFORMATION)?;
    let security = SECURITY_ATTRIBUTES {
        nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
        lpSecurityDescriptor: access_list.as_mut().map_or(ptr::null_mut(), |words| words.as_mut_ptr().cast()),
        bInheritHandle: 0,
    };
    // SAFETY: the path ends in a zero, the descriptor outlives the call, and the handle is new.
    let file =
        unsafe { own(CreateFileW(path.as_ptr(), GENERIC_WRITE, 0, &security, CREATE_NEW, flags, ptr::null_mut())) }?;
    // Giving a file away takes a privilege that most users lack.
    const OWNERS: u32 = OWNER_SECURITY_INFORMATION | GROUP_SECURITY_INFORMATION;
    if let Ok(Some(mut owners)) = security_of(&original, OWNERS) {
        // SAFETY: the path ends in a zero, and the descriptor is as the system gave it.
        unsafe { SetFileSecurityW(path.as_ptr(), OWNERS, owners.as_mut_ptr().cast()) };
    }
    Ok(file.into())
}

/// Those parts of a file's security descriptor, in words for its alignment. `None` on a file system that has none.
fn security_of(path: &[u16], parts: u32) -> io::Result<Option<Vec<u32>>> {
    let mut words: Vec<u32> = Vec::new();
    loop {
        let (size, mut needed) = (size_of_val(&words[..]) as u32, 0);
        // SAFETY: the path ends in a zero, and the buffer has that size.
        match check(unsafe { GetFileSecurityW(path.as_ptr(), parts, words.as_mut_ptr().cast(), size, &mut needed) }) {
            Ok(()) if size > 0 => return Ok(Some(words)),
            Ok(()) => return Ok(None),
            Err(_) if needed > size => words.resize(needed.div_ceil(4) as usize, 0),
            Err(error) if has_code(&error, &[ERROR_NOT_SUPPORTED, ERROR_INVALID_FUNCTION]) => return Ok(None),
            Err(error) => return Err(error),
        }
    }
}

/// What [`create`] has left: the time of creation, where the file system keeps one.
pub fn copy_attributes(_: &Path, metadata: &Metadata, file: &File) -> io::Result<()> {
    if let Ok(created) = metadata.created() {
        file.set_times(FileTimes::new().set_created(created)).ok();
    }
    Ok(())
}

/// By its access list. That another program has it open is a matter for later.
pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

pub fn may_write(path: &Path) -> bool {
    let opened = File::options().access_mode(FILE_WRITE_DATA).open(path);
    !opened.is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
}

pub fn rename_to_new(from: &Path, to: &Path) -> io::Result<()> {
    let (from, to) = (wide_path(from)?, wide_path(to)?);
    // SAFETY: both paths end in a zero.
    check(unsafe { MoveFileExW(from.as_ptr(), to.as_ptr(), MOVEFILE_WRITE_THROUGH) })
}

pub fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

/// NTFS can flush a folder. Other file systems, and shares, need not.
pub fn sync_folder(path: &Path) -> io::Result<()> {
    let folder = File::options().write(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path);
    folder.and_then(|folder| folder.sync_all()).ok();
    Ok(())
}
