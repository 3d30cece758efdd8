package io.github.camelcollect.internal.source;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import org.apache.camel.component.file.GenericFile;
import org.jspecify.annotations.Nullable;

/**
 * What tells a file from another of its name. Size and time are not enough: FTP lists whole minutes, and a copy may keep its time.
 *
 * @param attributes the size, time and inode of a local file
 * @param digest of the content; null if that cannot be read, or was not downloaded
 */
record FileVersion(List<Object> attributes, @Nullable String digest) {

    /** Of a local file as it is now, or of a remote one as it was downloaded. */
    static FileVersion of(GenericFile<?> file) {
        if (file.getFile() instanceof File) {
            File local = new File(file.getAbsoluteFilePath());
            return new FileVersion(attributesOf(local), digestOf(local));
        }
        return new FileVersion(List.of(), digestOf(file.getBody()));
    }

    /** Empty if there is no such file. */
    static List<Object> attributesOf(File local) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(local.toPath(), BasicFileAttributes.class);
            return List.of(attributes.size(), attributes.lastModifiedTime(), String.valueOf(attributes.fileKey()));
        } catch (IOException gone) {
            return List.of();
        }
    }

    /** The SHA-256 of bytes or of a file; null for anything else. */
    static @Nullable String digestOf(@Nullable Object content) {
        if (!(content instanceof File || content instanceof byte[])) {
            return null;
        }
        try (InputStream bytes = content instanceof File file
                        ? Files.newInputStream(file.toPath())
                        : new ByteArrayInputStream((byte[]) content);
                DigestInputStream in = new DigestInputStream(bytes, MessageDigest.getInstance("SHA-256"))) {
            in.transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(in.getMessageDigest().digest());
        } catch (IOException | NoSuchAlgorithmException unreadable) {
            return null;
        }
    }
}
