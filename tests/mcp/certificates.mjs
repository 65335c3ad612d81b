// Makes the certificates of table.mjs with openssl, all for `localhost`, and the CA bundle.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

const CA = 'basicConstraints=critical,CA:true';
const SERVER = 'subjectAltName=DNS:localhost';

export function makeCertificates(folder) {
  const openssl = (...args) => execFileSync('openssl', args, { cwd: folder, stdio: 'pipe' });
  const read = (file) => readFileSync(`${folder}/${file}`, 'utf8');

  function issue(name, issuer, extensions, { commonName = name, days = 2, isRsa = false } = {}) {
    const algorithm = isRsa ? ['rsa:2048'] : ['ec', '-pkeyopt', 'ec_paramgen_curve:P-256'];
    openssl('req', '-newkey', ...algorithm, '-nodes', '-keyout', `${name}.key`, '-subj', `/CN=${commonName}`, '-out', 'request');
    writeFileSync(`${folder}/extensions`, extensions);
    const signer = issuer ? ['-CA', `${issuer}.crt`, '-CAkey', `${issuer}.key`] : ['-signkey', `${name}.key`];
    const extended = extensions ? ['-extfile', 'extensions'] : [];
    openssl('x509', '-req', '-in', 'request', ...signer, ...extended, '-days', String(days), '-out', `${name}.crt`);
  }

  issue('expired-root', null, CA, { days: 0 });
  const expiry = Date.now() + 1000;
  issue('root', null, CA);
  issue('unlisted-root', null, CA);
  issue('listed-intermediate', 'root', CA);
  issue('lone-intermediate', 'unlisted-root', CA);
  issue('sound', 'root', SERVER);
  issue('rsa', 'root', SERVER, { isRsa: true });
  issue('self-signed', null, `${CA}\n${SERVER}`);
  issue('untrusted', 'unlisted-root', SERVER);
  issue('under-listed-root', 'listed-intermediate', SERVER);
  issue('under-unlisted-root', 'lone-intermediate', SERVER);
  issue('under-expired-root', 'expired-root', SERVER);
  issue('common-name', 'root', 'basicConstraints=CA:false', { commonName: 'localhost' });
  issue('other-common-name', 'root', 'basicConstraints=CA:false');
  issue('version-1', 'root', '', { commonName: 'localhost' });

  const trusted = ['root', 'expired-root', 'listed-intermediate', 'lone-intermediate', 'self-signed'];
  writeFileSync(`${folder}/bundle.pem`, trusted.map((name) => read(`${name}.crt`)).join(''));
  return { expiry, pair: (name) => ({ cert: read(`${name}.crt`), key: read(`${name}.key`) }) };
}
