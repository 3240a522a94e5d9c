/** Takes an IPv6 address bare, as a server binds to it, or in brackets, as a URL has it. */
export const isLoopback = (host: string): boolean => ['localhost', '127.0.0.1', '::1', '[::1]'].includes(host);
