//! The status of a file on Windows.

use std::fs::{File, Metadata};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::time::Duration;

use sharpscope_hosting::watch::{Identity, Status};
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_READ_ATTRIBUTES, FileBasicInfo,
    GetFileInformationByHandle, GetFileInformationByHandleEx,
};

use crate::win32::check;

/// Windows counts tenths of a microsecond from 1601.
const TICKS_BEFORE_1970: u64 = 116_444_736_000_000_000;

pub fn status(path: &str) -> Option<Status> {
    // Asking for so little conflicts with nobody's lock. The flag lets a folder be opened.
    let file = File::options().access_mode(FILE_READ_ATTRIBUTES).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path);
    status_of(&file.ok()?)
}

pub fn status_of(file: &File) -> Option<Status> {
    let information = information(file)?;
    let wide = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
    let identity = Identity {
        device: information.dwVolumeSerialNumber.into(),
        file: wide(information.nFileIndexHigh, information.nFileIndexLow),
    };
    let size = wide(information.nFileSizeHigh, information.nFileSizeLow);
    Some(Status { identity, size, changed: change_time(file) })
}

pub fn has_other_names(file: &File, _: &Metadata) -> bool {
    information(file).is_some_and(|information| information.nNumberOfLinks > 1)
}

fn information(file: &File) -> Option<BY_HANDLE_FILE_INFORMATION> {
    let mut information = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: the handle is open.
    check(unsafe { GetFileInformationByHandle(file.as_raw_handle(), &mut information) }).ok()?;
    Some(information)
}

fn change_time(file: &File) -> Option<Duration> {
    let mut times = FILE_BASIC_INFO::default();
    let size = size_of_val(&times) as u32;
    // SAFETY: the pointer and the size are those of the structure that the class names.
    check(unsafe { GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, (&raw mut times).cast(), size) })
        .ok()?;
    // FAT keeps no time of change.
    let ticks = u64::try_from(times.ChangeTime.max(times.LastWriteTime)).ok()?;
    Some(Duration::from_micros(ticks.checked_sub(TICKS_BEFORE_1970)? / 10))
}
