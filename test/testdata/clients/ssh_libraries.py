"""Uploads a script, submits it from a login shell and fetches its output, with each of Python's ssh libraries."""
import asyncio
import contextlib
import os

import asyncssh
import paramiko

CONFIG = os.environ["SLOOP_SSH_CONFIG"]
SUBMIT = "bash -l -c 'sbatch --parsable --wait -o {0}.out {0}.sh {0}'"

with open("job.sh", "w") as script:
    script.write('#!/bin/sh\necho "$1 on $SLURMD_NODENAME"\n')


def with_paramiko():
    host = paramiko.SSHConfig.from_path(CONFIG).lookup("sloop")
    with paramiko.SSHClient() as client:
        client.load_host_keys(host["userknownhostsfile"])
        client.connect(host["hostname"], int(host["port"]), "docker", key_filename=host["identityfile"])
        with client.open_sftp() as sftp:
            sftp.put("job.sh", "paramiko.sh")
            _, output, _ = client.exec_command(SUBMIT.format("paramiko"))
            print(output.read().decode().strip(), output.channel.recv_exit_status(), sftp.open("paramiko.out").read().decode().strip())


async def with_asyncssh():
    async with asyncssh.connect("sloop", config=[CONFIG], username="docker") as client, client.start_sftp_client() as sftp:
        await sftp.put("job.sh", "asyncssh.sh")
        result = await client.run(SUBMIT.format("asyncssh"))
        async with sftp.open("asyncssh.out") as output:
            print(result.stdout.strip(), result.exit_status, (await output.read()).strip())
        await check_files(sftp)


async def check_files(sftp):
    """Each of these is as on OpenSSH's server."""
    await sftp.mkdir("private", asyncssh.SFTPAttrs(permissions=0o700))
    assert (await sftp.stat("private")).permissions == 0o40700
    await sftp.symlink("private", "link")
    assert await sftp.realpath("link/new") == os.path.realpath(os.path.expanduser("~/private/new"))
    for line in "first line\n", "second\n":
        async with sftp.open("log", "a") as log:
            await log.write(line)
    for mistake in sftp.rmdir("log"), sftp.remove("private"):
        with contextlib.suppress(asyncssh.SFTPError):
            await mistake
    assert await sftp.isdir("private")
    async with sftp.open("log") as log:
        assert await log.read() == "first line\nsecond\n"


with_paramiko()
asyncio.run(with_asyncssh())
