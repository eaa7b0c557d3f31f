import * as z from 'zod'

export const MAX_CERTIFICATE_FILE_BYTES = 2 ** 20

/** A TLS client certificate. Each file is base64, because PKCS#12 is binary. */
export const clientCertificateSchema = z.lazy(() =>
  z.object({
    /** PEM, which may include the chain and the private key, or PKCS#12. */
    certificateFile: z.string(),
    /** The PEM private key, if `certificateFile` does not contain it. */
    keyFile: z.string().optional(),
    passphrase: z.string().optional(),
  }),
)
export type ClientCertificate = z.output<typeof clientCertificateSchema>
