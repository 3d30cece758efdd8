package io.github.camelcollect.sources;

import java.nio.file.Path;
import java.util.List;
import java.util.function.IntSupplier;
import org.apache.ftpserver.FtpServer;
import org.apache.ftpserver.FtpServerFactory;
import org.apache.ftpserver.listener.Listener;
import org.apache.ftpserver.listener.ListenerFactory;
import org.apache.ftpserver.usermanager.impl.BaseUser;
import org.apache.ftpserver.usermanager.impl.ConcurrentLoginPermission;
import org.apache.ftpserver.usermanager.impl.WritePermission;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.keyprovider.SimpleGeneratorHostKeyProvider;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;

/** Serves a folder to a consumer: directly, or by a real FTP or SFTP server on loopback. Options can be appended to the URI. */
record FileServer(String uri, IntSupplier sessions, AutoCloseable server) {
    private static final String HOST = "127.0.0.1";
    private static final String POLLING = "?initialDelay=0&delay=10";
    private static final String LOGIN = "&username=ada&password=secret";

    static FileServer start(String scheme, Path folder) throws Exception {
        return switch (scheme) {
            case "ftp" -> ftp(folder);
            case "sftp" -> sftp(folder);
            default -> new FileServer("file:" + folder + POLLING, () -> 0, () -> {});
        };
    }

    private static FileServer ftp(Path folder) throws Exception {
        ListenerFactory listeners = new ListenerFactory();
        listeners.setServerAddress(HOST);
        listeners.setPort(0);
        Listener listener = listeners.createListener();
        BaseUser user = new BaseUser();
        user.setName("ada");
        user.setPassword("secret");
        user.setHomeDirectory(folder.getParent().toString());
        user.setAuthorities(List.of(new WritePermission(), new ConcurrentLoginPermission(0, 0)));
        FtpServerFactory factory = new FtpServerFactory();
        factory.addListener("default", listener);
        factory.getUserManager().save(user);
        FtpServer server = factory.createServer();
        server.start();
        return new FileServer(
                remote("ftp", listener.getPort(), folder) + "&passiveMode=true",
                () -> listener.getActiveSessions().size(),
                server::stop);
    }

    private static FileServer sftp(Path folder) throws Exception {
        SshServer server = SshServer.setUpDefaultServer();
        server.setHost(HOST);
        server.setKeyPairProvider(new SimpleGeneratorHostKeyProvider());
        server.setPasswordAuthenticator((name, password, session) -> password.equals("secret"));
        server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
        server.setFileSystemFactory(new VirtualFileSystemFactory(folder.getParent()));
        server.start();
        return new FileServer(
                remote("sftp", server.getPort(), folder) + "&useUserKnownHostsFile=false&strictHostKeyChecking=no",
                () -> server.getActiveSessions().size(),
                () -> server.stop(true));
    }

    private static String remote(String scheme, int port, Path folder) {
        return scheme + "://" + HOST + ":" + port + "/" + folder.getFileName() + POLLING + LOGIN;
    }
}
