/** Comes from the application's session, never from the model or a request's body. */
export interface User {
  id: string;
  name: string;
  role: 'customer' | 'reviewer';
}

/** Stands in for your user table. */
export const USERS: User[] = [
  { id: 'ada', name: 'Ada', role: 'customer' },
  { id: 'sam', name: 'Sam', role: 'reviewer' },
];

export const findUser = (id: string | undefined) => USERS.find((user) => user.id === id);
export const isCustomer = (user: User) => user.role === 'customer';
export const isReviewer = (user: User) => user.role === 'reviewer';
