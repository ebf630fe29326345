//! SQLite's write-ahead log needs shared memory and locks that a network folder cannot give.

use std::{io, path::Path};

#[cfg(target_os = "linux")]
pub(super) fn holds(path: &Path) -> io::Result<bool> {
    // Without /proc, as in some sandboxes, nothing can be known.
    let mounts = std::fs::read("/proc/self/mounts").unwrap_or_default();
    Ok(is_shared(&String::from_utf8_lossy(&mounts), &path.canonicalize()?))
}

#[cfg(target_os = "macos")]
pub(super) fn holds(path: &Path) -> io::Result<bool> {
    const MNT_LOCAL: u32 = 0x1000;
    Ok(rustix::fs::statfs(path)?.f_flags & MNT_LOCAL == 0)
}

/// On Windows, a mapped drive resolves to its share too.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub(super) fn holds(path: &Path) -> io::Result<bool> {
    Ok(path.canonicalize()?.to_string_lossy().starts_with(r"\\?\UNC\"))
}

/// Goes by names, since all FUSE file systems have one number, whether they are on this machine or not.
#[cfg(target_os = "linux")]
fn is_shared(mounts: &str, path: &Path) -> bool {
    const SHARED: &str = "nfs nfs4 cifs smb3 smbfs afs ceph coda lustre glusterfs gfs2 ocfs2 davfs sshfs rclone \
                          s3fs gcsfuse blobfuse2 gvfsd-fuse";
    let around = mounts.lines().filter_map(|line| {
        let [_, folder, kind, ..] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
        let folder = folder.replace(r"\040", " ");
        path.starts_with(&folder).then_some((folder.len(), kind.trim_start_matches("fuse.")))
    });
    // The innermost mount counts, and of two at one place the later.
    around.max_by_key(|(length, _)| *length).is_some_and(|(_, kind)| SHARED.split(' ').any(|it| it == kind))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn the_innermost_mount_decides() {
        let mounts = "/dev/sda1 / ext4 rw 0 0\nsystemd-1 /home autofs rw 0 0\nfiles:/home /home nfs4 rw 0 0\n\
                      /dev/sdb1 /home/ada/disk fuseblk rw 0 0\n//files/office /mnt/our\\040office cifs rw 0 0\n\
                      ada@files: /mnt/far fuse.sshfs rw 0 0\n";
        for (path, shared) in [
            ("/var/lib/owed", false),
            ("/home/ada/owed", true),
            ("/home/ada/disk/owed", false),
            ("/homes/owed", false),
            ("/mnt/our office/owed", true),
            ("/mnt/far", true),
        ] {
            assert_eq!(super::is_shared(mounts, path.as_ref()), shared, "{path}");
        }
    }
}
