# The .deb and the .rpm. packaging/release lays out the files that are named here.
name: sloop
version: ${VERSION}
arch: ${ARCH}
section: admin
maintainer: the sloop authors
license: MIT
description: |
  Slurm's commands for one machine
  sbatch, srun, squeue and the rest, with no set-up. For one queue that all
  users share, run: systemctl enable --now sloop.socket sloop.service
contents:
  - { src: usr/bin, dst: /usr/bin, type: tree }
  - { src: usr/share/man, dst: /usr/share/man, type: tree }
  - { src: usr/share/bash-completion, dst: /usr/share/bash-completion, type: tree }
  - { src: usr/share/fish, dst: /usr/share/fish, type: tree }
  - { src: site-functions/_sloop, dst: /usr/share/zsh/vendor-completions/_sloop, packager: deb }
  - { src: site-functions/_sloop, dst: /usr/share/zsh/site-functions/_sloop, packager: rpm }
  - { src: sloop.service, dst: /usr/lib/systemd/system/sloop.service }
  - { src: sloop.socket, dst: /usr/lib/systemd/system/sloop.socket }
  - { src: cluster.toml, dst: /etc/sloop/cluster.toml, type: config|noreplace }
  - { src: LICENSE, dst: /usr/share/doc/sloop/copyright }
scripts:
  postinstall: after-install
  preremove: before-removal
overrides:
  deb:
    conflicts: [slurm-client, slurm-smd-client]
  rpm:
    conflicts: [slurm]
