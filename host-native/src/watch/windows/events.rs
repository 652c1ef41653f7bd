//! The change events of Windows.
//!
//! From a handle's first request on, the file system keeps its events ([MS-FSA] 2.1.5.11), and it adds each before the
//! call that causes it returns (2.1.4.1). So a request that is cancelled at once gives all that are waiting, and none
//! stays pending.

use std::fs::File;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::{env, io, ptr};

use sharpscope_core::host_tools::FilePath;
use sharpscope_hosting::watch::{Change, Identity, Lost, Reason, TreeEvent, TreeQueue, Trees};
use windows_sys::Win32::Foundation::{ERROR_NOTIFY_ENUM_DIR, ERROR_OPERATION_ABORTED};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_ACTION_MODIFIED, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OVERLAPPED, FILE_LIST_DIRECTORY,
    FILE_NOTIFY_CHANGE_ATTRIBUTES, FILE_NOTIFY_CHANGE_DIR_NAME, FILE_NOTIFY_CHANGE_FILE_NAME,
    FILE_NOTIFY_CHANGE_LAST_WRITE, FILE_NOTIFY_CHANGE_SECURITY, FILE_NOTIFY_CHANGE_SIZE, FILE_READ_ATTRIBUTES,
    GetDriveTypeW, ReadDirectoryChangesW,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Threading::CreateEventW;
use windows_sys::Win32::System::WindowsProgramming::DRIVE_REMOTE;

use super::files;
use crate::win32::{check, has_code, own};

const FILTER: u32 = FILE_NOTIFY_CHANGE_FILE_NAME
    | FILE_NOTIFY_CHANGE_DIR_NAME
    | FILE_NOTIFY_CHANGE_SIZE
    | FILE_NOTIFY_CHANGE_LAST_WRITE
    | FILE_NOTIFY_CHANGE_ATTRIBUTES
    | FILE_NOTIFY_CHANGE_SECURITY;
/// Room for some 5,000 events between two calls. The system keeps as much again, in memory that is never paged out.
const BUFFER_BYTES: usize = 1 << 20;
/// A tree that is written without pause must not keep a call waiting.
const MOST_READS: usize = 64;

pub type Watches = Trees<Events>;

pub struct Events {
    top: String,
    identity: Identity,
    folder: File,
    /// Signalled when a request has ended.
    signal: OwnedHandle,
    /// Of words, since it must be aligned.
    buffer: Vec<u32>,
}

pub fn open(tops: &[PathBuf]) -> Result<Watches, Reason> {
    let tops: Vec<FilePath> = tops.iter().map(|top| FilePath::new(&top.to_string_lossy())).collect();
    let home = env::home_dir().map(|home| FilePath::new(&home.to_string_lossy()));
    Ok(Trees::new(move |path| {
        let candidates = path.ancestors().filter(|folder| {
            // Every program writes below a home folder or a whole drive, so their events would overflow all the time.
            let holds_home = home.as_ref().is_some_and(|home| home.is_within(folder));
            let is_named = tops.contains(folder) && folder.parent().is_some();
            !holds_home && (is_named || Path::new(folder.child(".git").as_str()).exists())
        });
        // The outermost, since the folders above an open one cannot be renamed.
        candidates.last()
    }))
}

fn is_remote(top: &str) -> bool {
    let Some(root) = FilePath::verbatim(top).ancestors().last() else { return false };
    let wide: Vec<u16> = Path::new(&root.to_native()).as_os_str().encode_wide().chain([0]).collect();
    // SAFETY: the string ends in a zero.
    top.starts_with("//") || unsafe { GetDriveTypeW(wide.as_ptr()) } == DRIVE_REMOTE
}

impl Events {
    fn new(top: &str) -> Option<Events> {
        let folder = File::options()
            .access_mode(FILE_LIST_DIRECTORY | FILE_READ_ATTRIBUTES)
            .custom_flags(FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OVERLAPPED)
            .open(top)
            .ok()?;
        let identity = files::status_of(&folder)?.identity;
        // SAFETY: both pointers are optional, and the handle is new.
        let signal = unsafe { own(CreateEventW(ptr::null(), 1, 0, ptr::null())) }.ok()?;
        Some(Events { top: top.to_owned(), identity, folder, signal, buffer: vec![0; BUFFER_BYTES / 4] })
    }

    /// How many bytes of records it has put in the buffer. `None` if no event is waiting.
    fn read(&mut self) -> io::Result<Option<usize>> {
        let (folder, buffer) = (self.folder.as_raw_handle(), self.buffer.as_mut_ptr().cast());
        let mut request = OVERLAPPED { hEvent: self.signal.as_raw_handle(), ..Default::default() };
        let mut length = 0;
        // SAFETY: the system has the buffer and the request only until the request ends, which the last call waits for.
        let ended = unsafe {
            let size = BUFFER_BYTES as u32;
            check(ReadDirectoryChangesW(folder, buffer, size, 1, FILTER, ptr::null_mut(), &raw mut request, None))?;
            CancelIoEx(folder, &raw const request);
            check(GetOverlappedResult(folder, &raw const request, &mut length, 1))
        };
        match ended {
            Ok(()) => Ok(Some(length as usize)),
            Err(error) if has_code(&error, &[ERROR_OPERATION_ABORTED]) => Ok(None),
            Err(error) if has_code(&error, &[ERROR_NOTIFY_ENUM_DIR]) => Ok(Some(0)),
            Err(error) => Err(error),
        }
    }
}

impl TreeQueue for Events {
    fn open(top: &str) -> Result<Option<Events>, Reason> {
        let Some(mut events) = Events::new(top) else { return Ok(None) };
        // The first request starts the watch. A virtual machine's shared folder or a cloud drive may refuse it.
        if is_remote(top) || events.read().is_err() {
            return Err(Reason::Shared(top.to_owned()));
        }
        Ok(Some(events))
    }

    fn drain(&mut self) -> Result<Vec<TreeEvent>, Lost> {
        // The handle follows its folder, and tells nothing of the move.
        if files::status(&self.top).is_none_or(|status| status.identity != self.identity) {
            return Err(Lost::Top);
        }
        let mut events = Vec::new();
        for _ in 0..MOST_READS {
            match self.read().map_err(|_| Lost::Top)? {
                None => return Ok(events),
                Some(0) => return Err(Lost::Overflow),
                Some(length) => {
                    let bytes = self.buffer.iter().flat_map(|word| word.to_ne_bytes()).take(length);
                    parse(&Vec::from_iter(bytes), &mut events).ok_or(Lost::Overflow)?;
                }
            }
        }
        Err(Lost::Overflow)
    }
}

/// Each `FILE_NOTIFY_INFORMATION` has the offset of the next, an action, the bytes in its name, and the name in UTF-16.
fn parse(mut bytes: &[u8], events: &mut Vec<TreeEvent>) -> Option<()> {
    loop {
        let (header, name) = bytes.split_at_checked(12)?;
        let [next, action, name_bytes] = [0, 1, 2].map(|field| u32::from_le_bytes(header.as_chunks().0[field]));
        let (units, _) = name.get(..name_bytes as usize)?.as_chunks();
        let path = String::from_utf16_lossy(&Vec::from_iter(units.iter().copied().map(u16::from_le_bytes)));
        let change = if action == FILE_ACTION_MODIFIED { Change::Written } else { Change::Replaced };
        events.push(TreeEvent { path, change });
        if next == 0 {
            return Some(());
        }
        bytes = bytes.get(next as usize..)?;
    }
}
